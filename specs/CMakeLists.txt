# Builds each example implementation as a program that `trapline run` can test.
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

add_library(spec_main OBJECT common/json_lines_main.c)
target_include_directories(spec_main PUBLIC common)
target_link_libraries(spec_main PUBLIC PkgConfig::cjson trapline_warnings)

# Any arguments after the folder are further sources.
function(add_spec name folder)
  add_executable(${name} ${folder}/${name}.c ${folder}/binding.c ${ARGN})
  target_link_libraries(${name} PRIVATE spec_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

add_spec(burner_control burner_control)
add_spec(ceiling_speed_monitor ceiling_speed_monitor)
add_spec(emergency_stop emergency_stop)
add_spec(level_crossing level_crossing)
add_spec(overtemperature_trip overtemperature_trip)
add_spec(therac25_faulty therac25 therac25/therac25.c)
add_spec(therac25_repaired therac25 therac25/therac25.c)
add_spec(two_hand_press two_hand_press)
