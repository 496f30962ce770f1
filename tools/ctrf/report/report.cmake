# Joins the files in page/ into one page, and compiles it into the command as an array of bytes.
function(ctrf_report_page output)
  set(folder ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/page)
  file(GLOB parts ${folder}/*)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts})

  file(READ ${folder}/style.css style)
  foreach(name dom data numbers complaints topics trends sides groups outcomes passage reviews main)
    file(READ ${folder}/${name}.js part)
    string(APPEND script "${part}")
  endforeach()
  file(READ ${folder}/page.html page)
  string(CONFIGURE "${page}" page @ONLY)

  string(HEX "${page}" bytes)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  file(CONFIGURE OUTPUT ${output} CONTENT "${bytes}")
endfunction()

ctrf_report_page(${CMAKE_CURRENT_BINARY_DIR}/report/page.inc)
set_property(SOURCE ${CMAKE_CURRENT_LIST_DIR}/report.c APPEND
             PROPERTY INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
