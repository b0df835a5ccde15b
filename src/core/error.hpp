#pragma once

#include <stdexcept>
#include <string>

namespace ridgeline {

enum class ExitStatus { fine = 0, failed = 1, bad_usage = 2, slowdown = 3, unavailable = 4 };

/// An error with the exit status that it deserves. Only `main` turns it into one.
class Error : public std::runtime_error {
 public:
  Error(ExitStatus status, const std::string& message)
      : std::runtime_error(message), status_(status) {}
  ExitStatus status() const { return status_; }

 private:
  ExitStatus status_;
};

class UsageError : public Error {
 public:
  explicit UsageError(const std::string& message) : Error(ExitStatus::bad_usage, message) {}
};

}  // namespace ridgeline
