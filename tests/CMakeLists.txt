find_package(Catch2 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS helpers/*.cpp */*_test.cpp)
add_executable(trapline_tests ${sources})
target_include_directories(trapline_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(trapline_tests PRIVATE trapline_pipeline trapline_warnings)
if(TARGET Catch2::Catch2WithMain)
  target_link_libraries(trapline_tests PRIVATE Catch2::Catch2WithMain)
else()
  file(CONFIGURE OUTPUT catch_main.cpp CONTENT "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n")
  target_sources(trapline_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/catch_main.cpp)
  target_link_libraries(trapline_tests PRIVATE Catch2::Catch2)
endif()
# Optimising the tests would take longer than running them. Only the exhaustive searches repay it.
target_compile_options(trapline_tests PRIVATE -O0)
set_source_files_properties(helpers/brute_force.cpp helpers/side_by_side.cpp suite/complete_test.cpp
  PROPERTIES COMPILE_OPTIONS -O1)

# The random models come in four parts, so that they can run side by side.
foreach(tag random_1 random_2 random_3 random_4 mutants complete search inputs large solver logic model syntax support)
  add_test(NAME ${tag} COMMAND trapline_tests "[${tag}]")
endforeach()

# NuSMV is a second opinion on the verdicts, and is optional.
add_test(NAME smv COMMAND trapline_tests "[smv]")
set_tests_properties(smv PROPERTIES SKIP_REGULAR_EXPRESSION "skipped: NuSMV is not on PATH")

add_test(NAME layers COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/layers.sh ${PROJECT_SOURCE_DIR}/src)

# Spot is an independent check on the LTL translation. It is only ever run as a program, and is optional.
add_executable(ltl_tool logic/ltl_tool.cpp helpers/models.cpp)
target_include_directories(ltl_tool PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ltl_tool PRIVATE trapline_logic trapline_warnings)
target_compile_options(ltl_tool PRIVATE -O0)
add_test(NAME spot COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/logic/compare_with_spot.sh $<TARGET_FILE:ltl_tool>)
set_tests_properties(spot PROPERTIES SKIP_RETURN_CODE 77)

if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  find_program(TRAPLINE_PYTHON python3 HINTS /usr/bin REQUIRED DOC "A Python 3 that has pytest")
  add_test(NAME cli COMMAND ${TRAPLINE_PYTHON} -m pytest tests/cli WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(cli PROPERTIES COST 1000 ENVIRONMENT
    "TRAPLINE=$<TARGET_FILE:trapline>;TRAPLINE_BUILD_DIR=${PROJECT_BINARY_DIR};PYTHONDONTWRITEBYTECODE=1")
endif()
