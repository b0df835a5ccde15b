cmake_minimum_required(VERSION 3.22)
project(spmv LANGUAGES CXX)

find_package(ridgeline REQUIRED)
ridgeline_add_kernel(spmv HEADER spmv.hpp DEFINITION ridgeline::Spmv CUDA_SOURCES spmv.cu)
