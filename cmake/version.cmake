# Sets NPR_VERSION from the public header, the one place that states it.
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../include/nearpairs.h" NPR_VERSION
    REGEX "^#define NPR_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM NPR_VERSION REPLACE "^.* " "")
list(JOIN NPR_VERSION "." NPR_VERSION)
