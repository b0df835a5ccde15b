// A task's heat terms, with the part of its fields of kappa and sources that one process holds.
#pragma once

#include "ridgeline/arrays/npy.hpp"
#include "ridgeline/core/task.hpp"
#include "ridgeline/workers/tasks/engine.hpp"

namespace ridgeline {

template <class T>
class LoadedMedium {
 public:
  /// `stored` may reach past a periodic wall.
  LoadedMedium(const Task& task, Engine<T>& engine, const Box& stored)
      : kappas_(load(task.kappas, engine, stored)),
        sources_(load(task.sources, engine, stored)),
        terms_{task.parameters, task.walls, task.source, kappas_ ? kappas_->data() : nullptr,
               sources_ ? sources_->data() : nullptr} {}

  const HeatTerms<T>& terms() const { return terms_; }

 private:
  static std::unique_ptr<Array<T>> load(const Path& path, Engine<T>& engine, const Box& stored) {
    if (path.empty()) return nullptr;
    const ArrayFile file = open_npy(path);
    const Box whole{{}, as_triple(file.shape)};
    auto array = engine.allocate(path, stored.cells());
    for (const Triple& shift : images_of(whole.last, {true, true, true})) {
      const Box part = stored.shifted(shift);
      read_region(file, Region<T>{array->host(), part, part.intersection(whole)});
    }
    array->upload();
    return array;
  }

  std::unique_ptr<Array<T>> kappas_, sources_;
  HeatTerms<T> terms_;
};

}  // namespace ridgeline
