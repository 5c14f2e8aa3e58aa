/* What each command's --help says after its options: paragraphs, up to a NULL. */
#ifndef NEARPAIRS_HELP_NOTES_H
#define NEARPAIRS_HELP_NOTES_H

extern const char *const PAIRS_NOTES[];
extern const char *const QUERY_NOTES[];
extern const char *const VERIFY_NOTES[];
extern const char *const BENCH_NOTES[];
extern const char *const REPORT_NOTES[];
extern const char *const GENERATE_NOTES[];
extern const char *const DEVICES_NOTES[];

#endif
