# Defines nearpairs::nearpairs (the shared library) and nearpairs::static. If it was built with MPI,
# there are also nearpairs::mpi and nearpairs::mpi_static, beside which a program links its own MPI.
include("${CMAKE_CURRENT_LIST_DIR}/nearpairs-targets.cmake")
