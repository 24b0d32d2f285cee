// The bytes of a text file, one at a time, with the place of the last.
#pragma once

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <system_error>

#include "harness/base/input_error.h"

namespace slicecheck {

class TextCursor {
 public:
  // "-" is standard input. Throws InputError, with the path, if the file cannot be opened.
  explicit TextCursor(const std::string& path)
      : file_(path == "-" ? stdin : std::fopen(path.c_str(), "rbe"),
              [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); }) {
    if (!file_) throw InputError(path + ": " + std::generic_category().message(errno));
  }

  // The next byte, or EOF. It reads no further, so a pipe's writer need not send more.
  int peek() {
    if (next_ == kUnread) next_ = getc_unlocked(file_.get());
    if (next_ == EOF && std::ferror(file_.get()) != 0) throw InputError(std::generic_category().message(errno));
    return next_;
  }

  // A line ends with LF, CRLF or CR.
  int take() {
    const int byte = peek();
    if (byte == EOF) return EOF;
    if (last_ == '\n' || (last_ == '\r' && byte != '\n')) {
      ++line_;
      column_ = 0;
    }
    column_ += (byte & 0xc0) == 0x80 ? 0 : 1;
    next_ = kUnread;
    return last_ = byte;
  }

  int64_t line() const { return line_; }
  // That of the next byte, unless it ends a line.
  int64_t line_ahead() const { return line_ + (last_ == '\n' || last_ == '\r' ? 1 : 0); }
  int64_t column() const { return column_; }

 private:
  static constexpr int kUnread = EOF - 1;

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  int next_ = kUnread, last_ = 0;
  int64_t line_ = 1, column_ = 0;
};

}  // namespace slicecheck
