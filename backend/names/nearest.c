#include "nearest.h"

#include <ctype.h>
#include <limits.h>
#include <sys/param.h>

enum {
    SUGGESTION_LIMIT = 5,
    DISTANCE_LIMIT = 4,
    CHARACTERS_PER_SLIP = 4,
    SHORTEST_FRAGMENT = 3
};

static bool alike(char left, char right)
{
    return tolower((unsigned char)(left == '-' ? '_' : left)) ==
           tolower((unsigned char)(right == '-' ? '_' : right));
}

/* Insertions, deletions, changes and swaps of neighbours; anything above `limit` if it is more. */
static size_t edit_distance(const char *left, const char *right, size_t limit)
{
    size_t height = strlen(left);
    size_t width = strlen(right);
    if (width > NAME_MAX || MAX(height, width) - MIN(height, width) > limit)
        return limit + 1;
    size_t rows[3][NAME_MAX + 1];
    for (size_t j = 0; j <= width; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= height; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i - 1) % 3];
        size_t least = row[0] = i;
        for (size_t j = 1; j <= width; j++) {
            size_t cost = above[j - 1] + !alike(left[i - 1], right[j - 1]);
            cost = MIN(cost, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && alike(left[i - 1], right[j - 2]) &&
                alike(left[i - 2], right[j - 1]))
                cost = MIN(cost, rows[(i - 2) % 3][j - 2] + 1);
            row[j] = cost;
            least = MIN(least, cost);
        }
        if (least > limit)
            return least;
    }
    return rows[height % 3][width];
}

struct words nearest_spellings(struct request *request, const struct words *candidates,
                               const char *typed)
{
    size_t limit = MIN(DISTANCE_LIMIT, (strlen(typed) + 2) / CHARACTERS_PER_SLIP);
    struct words by_distance[DISTANCE_LIMIT + 1] = {0};
    for (size_t i = 0; i < candidates->count; i++) {
        size_t distance = edit_distance(typed, candidates->items[i], limit);
        if (distance > limit || by_distance[distance].count == SUGGESTION_LIMIT)
            continue;
        words_add_once(request, &by_distance[distance], candidates->items[i]);
        /* Names much further off than the best one are only noise. */
        limit = MIN(limit, distance + 1);
    }
    struct words nearest = {0};
    for (size_t distance = 0; distance <= limit; distance++)
        for (size_t i = 0; i < by_distance[distance].count && nearest.count < SUGGESTION_LIMIT; i++)
            words_add(request, &nearest, by_distance[distance].items[i]);
    return nearest;
}

struct words nearest_names(struct request *request, const struct words *candidates,
                           const char *typed)
{
    struct words nearest = nearest_spellings(request, candidates, typed);
    if (nearest.count || strlen(typed) < SHORTEST_FRAGMENT)
        return nearest;
    for (size_t i = 0; i < candidates->count && nearest.count < SUGGESTION_LIMIT; i++)
        if (strcasestr(candidates->items[i], typed))
            words_add_once(request, &nearest, candidates->items[i]);
    return nearest;
}

const char *did_you_mean(struct request *request, const struct words *names)
{
    return names->count ? say(request, "did you mean %s? ", words_join(request, names, " or "))
                        : "";
}

const char *suggest(struct request *request, const struct words *candidates, const char *typed)
{
    struct words nearest = nearest_names(request, candidates, typed);
    return did_you_mean(request, &nearest);
}
