/* Linux maps up to 64 KiB around each page fault, so a hook starts sooner if the code that it runs
   lies together. This moves what a plain hook does not run out of .text. A symbol has each name after its
   length, and a crate's name at its very end says only who compiled it. The first match wins, and a pattern that matches too much or too
   little costs only speed and memory. */
SECTIONS {
  .init : { KEEP(*(SORT_NONE(.init))) }
  .iplt : { *(.iplt) }

  /* What most starts need, and a pattern for .text.cold would take. */
  .text.start : {
    *(.text.*grow_amortized* .text.*finish_grow* .text.*grow_one* .text.*do_reserve*)
    *libc.a:dl-*(.text) *libc.a:libc[-_]*(.text) *libc.a:*init*(.text) *libc.a:malloc.o(.text)
    *libc.a:mem*(.text .text.avx .text.evex*) *libc.a:str[clnrd]*(.text .text.avx .text.evex*)
    *libc.a:strcspn*(.text*) *libc.a:sig*(.text) *libc.a:*jmp.o(.text) *libc.a:pthread_[kms]*(.text)
    /* Equal copies of these are merged, under the name of any one. */
    *(.text.*6poison5mutex* .text.*9into_iter*4Drop4drop* .text.*13drop_in_place*5alloc3vec3Vec*)
    *(.text.*6policy6format6reader* .text.*11toml_parser[5-7]*)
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
    *(.text.*backtrace* .text.*gimli[0-9]* .text.*addr2line[0-9]* .text.*demangle[0-9]* .text.*miniz_oxide[0-9]*)
    /* Commands other than the hook. */
    *(.text.*clap_builder[0-9]* .text.*clap_complete[0-9]* .text.*clap_mangen[0-9]*)
    *(.text.*roff[0-9]* .text.*toml_edit[0-9]* .text.*jsonc_parser[0-9]*)
    *(.text.*tempfile[0-9]* .text.*strsim[0-9]* .text.*flate2[0-9]* .text.*crc32fast[0-9]* .text.*3ser*)
    *(.text.*other_command* .text.*5setup* .text.*8settings* .text.*9authoring* .text.*3cli2sh*)
    *(.text.*3cli6stream* .text.*3cli6report* .text.*7suggest* .text.*3cli6import*)
    *(.text.*6replay* .text.*7judging* .text.*4lint*)
    /* What only some commands or policies need. */
    *libtree_sitter_python*:*(.text*) *(.text.*6inline*)
    *(.text.*idna[0-9]* .text.*icu_*[a-z][0-9]* .text.*3url[0-9]* .text.*ipnet[0-9]* .text.*5model4host*)
    *(.text.*regex_lite[0-9]* .text.*globset[0-9]* .text.*slice4sort*6stable* .text.*slice4sort*8unstable*)
    *(.text.*granit_parser[0-9]* .text.*indexmap[0-9]* .text.*hashbrown[0-9]* .text.*4toml[0-9]*)
    *(.text.*sha2[0-9]* .text.*5audit* .text.*7verdict7wording* .text.*7secrecy* .text.*7filters*)
    *(.text.*5tasks* .text.*10arithmetic* .text.*9operators* .text.*8builtins[5-9]* .text.*8builtins4read*)
    *(.text.*3fmt5Debug* .text.*6settle* .text.*8start_up* .text.*11unexplained* .text.*9functions*)
    *(.text.*6braces* .text.*7ignored* .text.*8possible* .text.*5sieve* .text.*4exec10assignment*)
    *(.text.*humantime[0-9]* .text.*flt2dec* .text.*dec2flt* .text.*4core3net* .text.*7machine6memory*)
    *(.text.*7formats* .text.*8families*)
  }
} INSERT AFTER .text;
