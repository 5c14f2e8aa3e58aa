/* A CSV cell that holds the user's text, and that a spreadsheet does not run as a formula. */
#ifndef NEARPAIRS_CSV_TEXT_H
#define NEARPAIRS_CSV_TEXT_H

/* Every byte may be a quote that doubles. */
#define CSV_TEXT_ROOM(length) (2 * (length) + 3)

/* Returns the end of what it wrote, which has no final zero. */
char *csv_put_text(char *to, const char *text);

#endif
