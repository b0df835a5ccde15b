#include "ridgeline/core/row_key.hpp"

namespace ridgeline {

std::string RowKey::place() const {
  return threads && !is_serial() ? backend + ":" + std::to_string(*threads) : backend;
}

std::string RowKey::holding() const {
  return (ranks > 1 ? ", " + std::to_string(ranks) + " ranks" : "") +
         (memory != Memory::resident ? std::string(", ") + to_text(memory) : "");
}

std::string RowKey::conditions() const {
  return holding() + (cold ? ", cold caches" : "");
}

std::string RowKey::label() const {
  return kernel + " " + variant + " " + place() + " " + to_text(precision) + " " + size.text() +
         conditions();
}

}  // namespace ridgeline
