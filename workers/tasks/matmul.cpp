#include "ridgeline/workers/tasks/matmul.hpp"

#include "ridgeline/arrays/npy.hpp"
#include "ridgeline/arrays/product_shape.hpp"
#include "ridgeline/workers/tasks/baseline.hpp"
#include "ridgeline/workers/tasks/result_checks.hpp"
#include "ridgeline/workers/tasks/timing.hpp"

namespace ridgeline {

/// Baselines know no broadcasting, so they get copies of this many elements at a time.
constexpr std::int64_t most_gathered = 1 << 21;

/// A or B, with each of its matrices held once. It has external linkage, or GCC would warn of the
/// lambda that captures it when files are compiled as one.
template <class T>
class Factor {
 public:
  Factor(Engine<T>& engine, const ArrayFile& file, const ProductShape& shape,
         std::int64_t StackAxis::*stride, std::int64_t matrix_size, ResultChecks<T>& checks)
      : engine_(engine),
        shape_(shape),
        stride_(stride),
        matrix_size_(matrix_size),
        array_(engine.allocate(file.path, file.size())) {
    read_array(file, array_->host());
    checks.check_input(file, whole_region(array_->host(), {1, 1, file.size()}));
    array_->upload();
  }

  const T* matrix_for(std::int64_t product) const { return array_->data() + offset(product); }

  /// The most products that batch_for() takes.
  std::int64_t largest_batch() const {
    return is_broadcast() ? std::max<std::int64_t>(1, most_gathered / matrix_size_)
                          : shape_.products;
  }

  /// The matrices for `count` products, one after the other. They last until the next call.
  const T* batch_for(std::int64_t first, std::int64_t count) {
    if (count == 1 || !is_broadcast()) return matrix_for(first);
    if (!gathered_) {
      gathered_ = engine_.allocate("ridgeline::matmul::gathered",
                                   std::min(largest_batch(), shape_.products) * matrix_size_);
    }
    const T* const from = array_->host();
    T* const to = gathered_->host();
    for (std::int64_t at = 0; at < count; ++at)
      std::copy_n(from + offset(first + at), matrix_size_, to + at * matrix_size_);
    gathered_->upload();
    return gathered_->data();
  }

 private:
  std::int64_t offset(std::int64_t product) const {
    return shape_.matrix_for(product, stride_) * matrix_size_;
  }
  bool is_broadcast() const {
    return std::any_of(shape_.axes.begin(), shape_.axes.end(),
                       [&](const StackAxis& axis) { return axis.*stride_ == 0; });
  }

  Engine<T>& engine_;
  const ProductShape& shape_;
  std::int64_t StackAxis::*stride_;
  std::int64_t matrix_size_;
  std::unique_ptr<Array<T>> array_, gathered_;
};

namespace {

/// One batched call for each line of the stack along its longest axis.
template <class T>
void multiply_in_place(Engine<T>& engine, const std::string& variant, const ProductShape& shape,
                       const Factor<T>& a, const Factor<T>& b, T* c) {
  const std::int64_t m = shape.m, n = shape.n, k = shape.k;
  const StackAxis axis = shape.longest_axis();
  const Triple strides{axis.a_stride * m * k, axis.b_stride * k * n, axis.c_stride * m * n};
  for (std::int64_t slab = 0; slab < shape.products; slab += axis.extent * axis.c_stride) {
    for (std::int64_t first = slab; first < slab + axis.c_stride; ++first) {
      engine.multiply({a.matrix_for(first), b.matrix_for(first), c + first * m * n, m, n, k, false,
                       false, axis.extent},
                      strides, variant);
    }
  }
}

/// Returns the seconds spent in the baseline.
template <class T>
double multiply_by_baseline(const Variant& baseline, Device& device, const ProductShape& shape,
                            Factor<T>& a, Factor<T>& b, T* c) {
  const std::int64_t batch =
      baseline.forms == Forms::batches ? std::min(a.largest_batch(), b.largest_batch()) : 1;
  double seconds = 0;
  for (std::int64_t first = 0; first < shape.products; first += batch) {
    const std::int64_t count = std::min(batch, shape.products - first);
    Operands operands(MatmulArguments<T>{a.batch_for(first, count), b.batch_for(first, count),
                                         c + first * shape.m * shape.n, shape.m, shape.n, shape.k,
                                         false, false, count});
    const Prepared prepared = baseline.prepare(operands, "");
    seconds += seconds_of(device, [&] { run_and_collect(prepared); });
  }
  return seconds;
}

}  // namespace

template <class T>
void run_matmul(const Solving& solving, Engine<T>& engine) {
  const Task& task = solving.task;
  const ArrayFile a_file = open_npy(task.inputs.at(0));
  const ArrayFile b_file = open_npy(task.inputs.at(1));
  const ProductShape shape(a_file, b_file);
  ResultChecks<T> checks;
  Factor<T> a(engine, a_file, shape, &StackAxis::a_stride, shape.m * shape.k, checks);
  Factor<T> b(engine, b_file, shape, &StackAxis::b_stride, shape.k * shape.n, checks);
  const std::int64_t size = shape.m * shape.n * shape.products;
  const auto c = engine.allocate("ridgeline::matmul::c", size);

  Progress progress;
  // Baselines are not written for empty matrices.
  if (const auto baseline = baseline_for(solving); baseline && size > 0 && shape.k > 0) {
    progress.seconds = multiply_by_baseline(*baseline, solving.device, shape, a, b, c->data());
  } else {
    progress.seconds = seconds_of(solving.device, [&] {
      if (size > 0) multiply_in_place(engine, task.variant, shape, a, b, c->data());
    });
  }

  c->download();
  const Region<T> result = whole_region(c->host(), {1, 1, size});
  write_array(progress.file.emplace(task.staging + "/result"), npy_frame(task.shape, sizeof(T)),
              result);
  checks.check_result(result, precision_of<T>);
  progress.warnings = checks.warnings();
  progress.done = true;
  solving.report(progress);
}

template void run_matmul(const Solving&, Engine<float>&);
template void run_matmul(const Solving&, Engine<double>&);

}  // namespace ridgeline
