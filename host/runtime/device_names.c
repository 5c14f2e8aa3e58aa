#include "device_names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool contains_in_any_case(const char *text, const char *part)
{
    for (; *text; text++) {
        size_t k = 0;
        while (part[k] && tolower((unsigned char)text[k]) == tolower((unsigned char)part[k])) k++;
        if (!part[k]) return true;
    }
    return false;
}

bool npr_names_device(const char *wanted, uint32_t index, const npr_device_info *info)
{
    if (wanted[strspn(wanted, "0123456789")] == '\0') return strtoull(wanted, NULL, 10) == index;
    return contains_in_any_case(info->name, wanted) || contains_in_any_case(info->platform, wanted);
}
