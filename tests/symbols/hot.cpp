// Spends its time in a method whose full name is longer than a screen is wide.
#include <map>
#include <string>

namespace shop
{
template <typename Stock> struct Basket {
	__attribute__((noinline)) void total(const Stock &stock)
	{
		for (volatile long step = stock.size(); step < 200000; step = step + 1)
			continue;
	}
};
} // namespace shop

int main()
{
	std::map<std::string, std::string> stock;

	for (shop::Basket<decltype(stock)> basket;;)
		basket.total(stock);
}
