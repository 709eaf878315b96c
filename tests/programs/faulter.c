// faulter [ROUNDS]: a fault storm. Each round takes 1,000 page faults in touch_pages(); for ever if
// ROUNDS is 0.
#include "pages.h"

int main(int argc, char **argv)
{
	long rounds = argc > 1 ? atol(argv[1]) : 0;

	for (long round = 0; rounds == 0 || round < rounds; round++)
		touch_pages(1000);
	return 0;
}
