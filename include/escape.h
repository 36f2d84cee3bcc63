/* Others' text (names of processes, symbols, cgroups, events), made safe for each format. */
#pragma once

#include "text.h"

/* One line of valid UTF-8 with no tab: \\, \t, \n, and \xNN for other controls and bad bytes. */
void escape_field(struct text *out, const char *string);

/* Both add the quotes. A byte that is not UTF-8 becomes U+FFFD and two hex digits. */
void escape_json(struct text *out, const char *string);
void escape_prometheus(struct text *out, const char *string);
