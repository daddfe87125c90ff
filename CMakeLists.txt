cmake_minimum_required(VERSION 3.18...3.31)
project(rulepath LANGUAGES CXX)

option(RULEPATH_WERROR "Treat compiler warnings as errors" OFF)
option(RULEPATH_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
find_package(Threads REQUIRED)

file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS kernel/*.cpp)
# NOMINSIZE keeps -O3: nanobind would otherwise build the search loops for size.
nanobind_add_module(_kernel NB_STATIC NOMINSIZE NB_SUPPRESS_WARNINGS ${kernel_sources})
target_include_directories(_kernel PRIVATE kernel)
target_link_libraries(_kernel PRIVATE Threads::Threads)

if(MINGW)
  # Users have none of the compiler's own libraries.
  target_link_options(_kernel PRIVATE -static)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT RULEPATH_SANITIZE)
  # Loading the whole shared C++ library takes longer than loading the kernel itself.
  include(CheckLinkerFlag)
  set(own_cxx_library -static-libstdc++ -Wl,--exclude-libs,ALL)
  check_linker_flag(CXX "${own_cxx_library}" CAN_LINK_CXX_LIBRARY)
  if(CAN_LINK_CXX_LIBRARY)
    target_link_options(_kernel PRIVATE ${own_cxx_library})
  endif()
endif()

if(NOT MSVC)
  # Fused multiply-add would round costs differently from one processor to the next.
  target_compile_options(_kernel PRIVATE -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow)
  if(RULEPATH_WERROR)
    target_compile_options(_kernel PRIVATE -Werror)
  endif()
  if(RULEPATH_SANITIZE)
    set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_compile_options(_kernel PRIVATE ${sanitize} -O1 -g1 -D_GLIBCXX_ASSERTIONS)
    target_link_options(_kernel PRIVATE ${sanitize})
  endif()
endif()

install(TARGETS _kernel LIBRARY DESTINATION rulepath)
