cmake_minimum_required(VERSION 3.22)
project(axpy LANGUAGES CXX)
find_package(ridgeline REQUIRED)
ridgeline_add_kernel(axpy HEADER axpy.hpp DEFINITION ridgeline::Axpy)
