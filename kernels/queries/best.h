/* The k best entities so far, in order of their measure (see measures_of) and then their row. */
#ifndef NPR_BEST_H
#define NPR_BEST_H

#include "query.h"

#define BEST_ROOM 32

typedef struct {
    Real measure;
    uint32_t row;
} Rank;

/* A place that no entity has taken holds the query's limit, and NO_ROW. */
typedef struct {
    Reals measures[BEST_ROOM / LANES];
    Uints rows[BEST_ROOM / LANES];
} Best;

FUNCTION Mask rank_before(Reals measures, Uints rows, Rank rank)
{
    return at_most(measures, splat(rank.measure)) &
           ~(at_most(splat(rank.measure), measures) & at_most_uint(splat_uint(rank.row), rows));
}

FUNCTION void clear_best(Best *best, uint32_t places, Real limit)
{
    NOT_UNROLLED for (uint32_t first = 0; first < places; first += LANES)
    {
        best->measures[first / LANES] = splat(limit);
        best->rows[first / LANES] = splat_uint(NO_ROW);
    }
}

FUNCTION Rank rank_among(const Reals *measures, const Uints *rows, uint32_t place)
{
    return (Rank){((const Real *)measures)[place], ((const uint32_t *)rows)[place]};
}

FUNCTION Rank rank_at(const Best *best, uint32_t place)
{
    return rank_among(best->measures, best->rows, place);
}

/* All that rank after the newcomer move up a place, and nothing branches on which they are. */
FUNCTION void offer(Best *best, uint32_t places, Rank rank)
{
    Rank carried = rank;
    NOT_UNROLLED for (uint32_t first = 0; first < places; first += LANES)
    {
        const Reals measures = best->measures[first / LANES];
        const Uints rows = best->rows[first / LANES];
        const Mask staying = rank_before(measures, rows, rank);
        Reals lower_measures = measures;
        Uints lower_rows = rows;
        UNROLLED for (int k = 0; k < LANES; k++)
        {
            LANE(lower_measures, k) = LANE(measures, (k + LANES - 1) % LANES);
            LANE(lower_rows, k) = LANE(rows, (k + LANES - 1) % LANES);
        }
        const Mask taken = staying + 1; /* The first lane that does not stay. */
        best->measures[first / LANES] = choose_reals(
            staying, measures, choose_reals(taken, splat(carried.measure), lower_measures));
        best->rows[first / LANES] =
            choose(staying, rows, choose(taken, splat_uint(carried.row), lower_rows));
        if (first + LANES < places && staying != ALL_LANES)
            carried = (Rank){LANE(measures, LANES - 1), LANE(rows, LANES - 1)};
    }
}

#endif
