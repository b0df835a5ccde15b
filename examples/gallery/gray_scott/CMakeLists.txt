cmake_minimum_required(VERSION 3.22)
project(gray_scott LANGUAGES CXX)

find_package(ridgeline REQUIRED)
ridgeline_add_kernel(gray_scott HEADER gray_scott.hpp DEFINITION GrayScottBenchmark)
