/* Linux maps up to 64 KiB around each page fault, so a hook starts sooner if the code that it runs
   lies together. This moves what a plain hook does not run out of .text. The first match wins, and
   a pattern that matches too much or too little costs only speed and memory. */
SECTIONS {
  .init : { KEEP(*(SORT_NONE(.init))) }
  .iplt : { *(.iplt) }

  /* What every start needs, and a pattern for .text.cold would take. */
  .text.start : {
    *(.text.*grow_amortized* .text.*finish_grow* .text.*grow_one*)
    *libc.a:dl-*(.text) *libc.a:libc[-_]*(.text) *libc.a:*init*(.text) *libc.a:malloc.o(.text)
    *libc.a:mem*(.text .text.avx .text.evex*) *libc.a:str[clnrd]*(.text .text.avx .text.evex*)
    *libc.a:strcspn*(.text*) *libc.a:sig*(.text) *libc.a:*jmp.o(.text) *libc.a:pthread_[kms]*(.text)
  }

  /* With lld, data in between gives the cold code a segment of its own, which no fault maps past. */
  .rodata.cold : {
    *libtree_sitter_python*:*(.rodata .rodata.*)
  }
  .eh_frame_hdr : { *(.eh_frame_hdr) }
  .eh_frame : { KEEP(*(.eh_frame)) }

  .text.cold : {
    /* C's formats, locales and wide characters, and its strings for other processors. */
    *libc.a:*printf*(.text*) *libc.a:*scanf*(.text*) *libc.a:strto*(.text*) *libc.a:gconv*(.text*)
    *libc.a:*locale*(.text*) *libc.a:*ops.o(.text*) *libc.a:*gettext*(.text*) *libgcc*:*(.text*)
    *libc.a:*-sse2*(.text*) *libc.a:*-ssse3*(.text*) *libc.a:*-rtm.o(.text*)
    *libc.a:st[rp]*(.text.*) *libc.a:w*(.text.*)
    /* Backtraces. */
    *(.text.*backtrace* .text.*gimli*read* .text.*addr2line* .text.*demangle* .text.*miniz*)
    /* Commands other than the hook. */
    *(.text.*clap* .text.*toml_edit* .text.*jsonc* .text.*tempfile* .text.*strsim*)
    *(.text.*guard*setup* .text.*guard*settings* .text.*guard*authoring*)
    *(.text.*guard*report* .text.*guard*suggest* .text.*guard*cli*import* .text.*flate2* .text.*crc32*)
    *(.text.*guard*replay* .text.*guard*judging* .text.*guard*lint*)
    /* What only some commands or policies need. */
    *libtree_sitter_python*:*(.text*) *(.text.*guard*inline*)
    *(.text.*idna* .text.*icu_* .text.*regex_lite* .text.*globset* .text.*slice*sort*)
    *(.text.*granit* .text.*indexmap* .text.*4toml*)
    *(.text.*toml_parser* .text.*sha2* .text.*guard*audit*)
    *(.text.*guard*formats* .text.*guard*families*)
  }
} INSERT AFTER .text;
