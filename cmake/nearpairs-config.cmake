# Defines nearpairs::nearpairs (the shared library) and nearpairs::static.
include("${CMAKE_CURRENT_LIST_DIR}/nearpairs-targets.cmake")
