/* A hook starts sooner if the code that it runs lies together. Linux maps 64 KiB around each page
   fault, or an aligned 2 MiB if it holds them in one piece. So the code starts at such a boundary,
   and what a plain hook does not run is moved out of .text.

   A symbol has each name after its length, and a crate's name at its very end says only who compiled it.
   The first match wins. A pattern that matches too much or too little costs only speed and memory. */
SECTIONS {
  .rodata.cold : { *libtree_sitter_python*:*(.rodata .rodata.*) }
  .eh_frame_hdr : { *(.eh_frame_hdr) }
  .eh_frame : { KEEP(*(.eh_frame)) }
  .text.first : ALIGN(0x200000) { *crt1.o(.text) }
} INSERT BEFORE .text;

SECTIONS {
  .init : { KEEP(*(SORT_NONE(.init))) }
  .fini : { KEEP(*(SORT_NONE(.fini))) }
  .iplt : { *(.iplt) }

  /* What most starts need, and a pattern for .text.cold would take. */
  .text.start : {
    *libc.a:dl-support.o(.text) *libc.a:dl-reloc*(.text) *libc.a:dl-find*(.text) *libc.a:dl-load.o(.text)
    *libc.a:dl-de*(.text) *libc.a:dl-ea*(.text) *libc.a:dl-o[br]*(.text) *libc.a:dl-t*(.text)
    *libc.a:libc[-_]*(.text) *libc.a:*init*(.text) *libc.a:malloc.o(.text)
    *libc.a:mem*(.text.avx .text.evex*) *libc.a:str[lnrd]*(.text.avx .text.evex*)
    *libc.a:strc[hmp]*(.text.avx .text.evex*) *libc.a:strcspn*(.text*)
    *libc.a:sig*(.text) *libc.a:*jmp.o(.text) *libc.a:pthread_[kms]*(.text)
    /* Equal copies of these are merged, under the name of any one. */
    *(.text.*grow_amortized* .text.*finish_grow* .text.*grow_one* .text.*do_reserve*)
    *(.text.*6poison5mutex* .text.*9into_iter*4Drop4drop* .text.*13drop_in_place*5alloc3vec3Vec*)
    *(.text.*5btree*4Drop4drop* .text.*5btree*10dying_next* .text.*5btree3map*3get*)
    *(.text.*6policy6format6reader* .text.*11toml_parser[5-7]*)
    /* The programs that agents use most. */
    *(.text.*8families4text7filters* .text.*8families6search5tools* .text.*8families5files3sed*)
    *(.text.*8families3git7helpers* .text.*8families3git6config* .text.*8families3git7scratch*)
    *(.text.*6settle* .text.*8matchers5paths*)
  }

  .text.cold : {
    /* Parts of guard that only some commands or policies need, the more common ones first. */
    *(.text.*6braces* .text.*6expand9parameter* .text.*12placeholders* .text.*7outline* .text.*4call4rest*)
    *(.text.*8start_up* .text.*11unexplained* .text.*8possible* .text.*5model4host* .text.*4glob*)
    *(.text.*8builtins[5-9]* .text.*8builtins4read* .text.*8builtins4flow* .text.*8builtins3zsh*)
    *(.text.*8families3git* .text.*8families4text* .text.*8families6search*)
    *(.text.*9functions* .text.*4exec10assignment* .text.*11assignments* .text.*6layers* .text.*6handed*)
    *(.text.*5tasks* .text.*10arithmetic* .text.*9operators* .text.*6arrays* .text.*7ignored* .text.*7summary*)
    *(.text.*5hosts11HostPattern* .text.*5hosts4list* .text.*10conditions* .text.*5sieve* .text.*7filters*)
    *(.text.*7secrecy* .text.*5model6secret* .text.*11credentials* .text.*8matchers6search*)
    *(.text.*6inline* .text.*5audit* .text.*7verdict7wording* .text.*7verdict4line* .text.*7machine6memory*)
    *(.text.*7formats* .text.*8families*)
    /* The same of the libraries. */
    *libtree_sitter*:*(.text*)
    *(.text.*idna[0-9]* .text.*icu_*[a-z][0-9]* .text.*3url[0-9]* .text.*ipnet[0-9]* .text.*sha2[0-9]*)
    *(.text.*regex_lite[0-9]* .text.*globset[0-9]* .text.*11shell_words* .text.*6base64*)
    *(.text.*granit_parser[0-9]* .text.*indexmap[0-9]* .text.*hashbrown[0-9]* .text.*4toml[0-9]*)
    *(.text.*toml_datetime[0-9]* .text.*humantime[0-9]* .text.*6memchr4arch6x86_64* .text.*6memmem*)
    *(.text.*5slice4sort* .text.*16BalancingContext* .text.*5btree*8Internal* .text.*4core3net*)
    *(.text.*5Debug* .text.*3fmt5float* .text.*flt2dec* .text.*dec2flt*)
    /* Commands other than the hook. */
    *(.text.*clap_builder[0-9]* .text.*clap_complete[0-9]* .text.*clap_mangen[0-9]* .text.*clap_mangen*3Man*)
    *(.text.*roff[0-9]* .text.*toml_edit[0-9]* .text.*jsonc_parser[0-9]* .text.*10serde_json5value*)
    *(.text.*tempfile[0-9]* .text.*strsim[0-9]* .text.*flate2[0-9]* .text.*crc32fast[0-9]* .text.*3ser*)
    *(.text.*other_command* .text.*5setup* .text.*8settings* .text.*9authoring* .text.*3cli2sh*)
    *(.text.*3cli6stream* .text.*3cli6report* .text.*7suggest* .text.*3cli6import* .text.*8terminal*)
    *(.text.*6replay* .text.*7judging* .text.*4lint*)
    /* Backtraces. */
    *(.text.*backtrace* .text.*gimli[0-9]* .text.*addr2line[0-9]* .text.*demangle[0-9]* .text.*miniz_oxide[0-9]*)
    /* C's formats, locales, wide characters and loader, and its strings for other processors. */
    *libc.a:*printf*(.text*) *libc.a:*scanf*(.text*) *libc.a:strto*(.text*) *libc.a:*gconv*(.text*)
    *libc.a:*locale*(.text*) *libc.a:*ops.o(.text*) *libc.a:*gettext*(.text*) *libgcc*:*(.text*)
    *libc.a:loadmsgcat.o(.text*) *libc.a:plural*(.text*) *libc.a:dl-*(.text*)
    *libc.a:*-sse2*(.text*) *libc.a:*-ssse3*(.text*) *libc.a:*-rtm.o(.text*) *libc.a:*avx512*(.text*)
    *libc.a:st[rp]*(.text.*) *libc.a:w*(.text.*)
  }
} INSERT AFTER .text;
