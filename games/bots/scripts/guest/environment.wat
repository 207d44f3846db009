;; Sets Python's environment before it starts, for which componentize-py has no option. It links in any shared
;; library that it finds, and runs its `_initialize`. With a random hash seed, each machine's build would give
;; sets an order of its own, and count other fuel. The path is componentize-py's, after a zip of first.py.
(module
  (@dylink.0 (mem-info (memory 160 0)) (needed "libc.so"))
  (import "env" "memory" (memory 0))
  (import "env" "__memory_base" (global $data i32))
  (import "env" "putenv" (func $putenv (param i32) (result i32)))
  ;; An entry begins every 32 bytes.
  (data (global.get $data)
    "PYTHONHASHSEED=0\00               "
    "PYTHONDONTWRITEBYTECODE=1\00      "
    "PYTHONUTF8=1\00                   "
    "PYTHONPATH=/0/first.zip:/python:/world:/0:/bundled\00")
  (func (export "_initialize")
    (drop (call $putenv (global.get $data)))
    (drop (call $putenv (i32.add (global.get $data) (i32.const 32))))
    (drop (call $putenv (i32.add (global.get $data) (i32.const 64))))
    (drop (call $putenv (i32.add (global.get $data) (i32.const 96))))))
