meson.add_install_script('install.sh',
  get_option('prefix') / get_option('libexecdir') / 'warplab',
  get_option('prefix') / get_option('bindir'),
  warplab, worker, checks, guard, emulator_library,
)
