/* The host's files, read into a request's memory. */
#pragma once

#include "words.h"

/* Returns 0 or -errno; `content` is "" after an error. */
int files_read(struct request *request, const char *path, const char **content);
/* Adds a directory's entries, in order. Returns 0 or -errno. */
int files_list(struct request *request, const char *path, struct words *out);

/* Whether a word, which may be anyone's, can only name an entry of the directory it is used in. */
bool files_is_entry_name(const char *word);
/*
 * Reads DIRECTORY/NAME, with letter case ignored in `name`, which is set to the real spelling.
 * Returns 0 or -errno.
 */
int files_read_entry(struct request *request, const char *directory, const char **name,
                     const char **content);
/* Refuses the name because a file of the host makes no sense. */
int files_refuse_broken(struct request *request, const char *path, const char *content);
