/* Groups that have a name: @ipc. */
#pragma once

#include "words.h"

void presets_add_names(struct request *request, struct words *names);
/* NULL if there is no such preset. */
const char *presets_description(const char *name);
/* Adds the names of the members of "@NAME:MODIFIERS", each with the modifiers. */
int presets_expand(struct request *request, const char *name, struct words *members);
