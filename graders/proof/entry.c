// The judge program's entry. Main.lean says what it does; this file only orders the threads, so that
// a fork server has just one. It includes no system header, since Lean's own compiler has none.
#include <lean/lean.h>

// From Lean's runtime.
char** lean_setup_args(int count, char** arguments);
void lean_initialize(void);
lean_object* lean_run_main(lean_object* (*work)(int, char**), int count, char** arguments);

// From csrc/forks/.
void tcsexam_suppress_threads(int on);
char** tcsexam_serve_forks(void);

// From Main.lean.
lean_object* initialize_Main(uint8_t builtin);
lean_object* tcsexam_load(lean_object* header);
lean_object* tcsexam_run(lean_object* loaded, lean_object* arguments);

enum { kHeader = 1, kJob = 2 };

static lean_object* loaded;

static lean_object* load(int count, char** arguments) {
  return tcsexam_load(lean_mk_string(arguments[kHeader]));
}

static lean_object* run(int count, char** job) {
  lean_object* list = lean_mk_empty_array();
  while (*job) list = lean_array_push(list, lean_mk_string(*job++));
  return tcsexam_run(loaded, list);
}

static unsigned number_in(const char* digits) {
  unsigned number = 0;
  while (*digits) number = 10 * number + (*digits++ - '0');
  return number;
}

static int failure(lean_object* result) {
  lean_io_result_show_error(result);
  return 1;
}

// For Axioms.lean: where the array holds this very object, or else its size. It reads no item.
size_t tcsexam_position(b_lean_obj_arg items, b_lean_obj_arg wanted) {
  size_t place = 0;
  while (place < lean_array_size(items) && lean_array_get_core(items, place) != wanted) ++place;
  return place;
}

int main(int count, char** arguments) {
  arguments = lean_setup_args(count, arguments);
  const bool serves = count == kJob;
  // The runtime starts a thread for timers and sockets, which no tactic uses.
  tcsexam_suppress_threads(serves);
  lean_initialize();
  tcsexam_suppress_threads(false);
  lean_object* result = initialize_Main(true);
  lean_io_mark_end_initialization();
  if (lean_io_result_is_error(result)) return failure(result);

  lean_init_task_manager();
  result = lean_run_main(load, count, arguments);
  if (lean_io_result_is_error(result)) return failure(result);
  loaded = lean_io_result_get_value(result);
  lean_finalize_task_manager();

  char** job = serves ? tcsexam_serve_forks() : arguments + kJob;
  lean_init_task_manager_using(number_in(job[0]));
  return failure(lean_run_main(run, 0, job + 1));
}
