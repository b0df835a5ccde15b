#pragma once

#include <algorithm>
#include <vector>

namespace ridgeline {

template <class T>
bool contains(const std::vector<T>& list, const typename std::vector<T>::value_type& value) {
  return std::find(list.begin(), list.end(), value) != list.end();
}

template <class T>
void add_once(std::vector<T>& list, const T& value) {
  if (!contains(list, value)) list.push_back(value);
}

}  // namespace ridgeline
