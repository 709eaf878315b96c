// shortlived [PAGES]: touches that many pages, 1,000 by default, and exits.
#include "pages.h"

int main(int argc, char **argv)
{
	touch_pages(argc > 1 ? atol(argv[1]) : 1000);
	return 0;
}
