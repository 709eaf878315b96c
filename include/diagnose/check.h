// `pmutop --check`: what this machine lets pmutop count, why not the rest, and each remedy.
#pragma once

// The whole text, to be freed. It tries things out, and changes nothing.
char *check_report(void);
