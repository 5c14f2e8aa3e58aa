#include "tunings.h"

#include <string.h>

/* Where the name after the one at `name` begins, or the end of the list. */
static const char *next_name(const char *name)
{
    const char *item = name;
    do {
        item = strchrnul(item, ',');
        if (*item) item++;
    } while (*item && item[strcspn(item, ",=")] != '=');
    return item;
}

static size_t count_values(const char *name)
{
    size_t count = 1;
    for (const char *at = name, *last = next_name(name) - 1; at < last; at++) count += *at == ',';
    return count;
}

/* `index` is a number whose digits choose the values. The first name's changes fastest. */
bool tuning_at(const char *list, size_t index, char *setting)
{
    char *to = setting;
    for (const char *name = list; *name; name = next_name(name)) {
        size_t name_length = strcspn(name, ",=");
        name_length += name[name_length] == '=';
        const char *value = name + name_length;
        for (size_t skipped = 0; skipped < index % count_values(name); skipped++)
            value = strchr(value, ',') + 1;
        index /= count_values(name);

        if (to != setting) *to++ = ',';
        to = mempcpy(to, name, name_length);
        to = mempcpy(to, value, strcspn(value, ","));
    }
    *to = '\0';
    return index == 0;
}
