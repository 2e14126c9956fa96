meson.add_install_script('install.sh',
  get_option('prefix') / get_option('libexecdir') / 'warplab',
  get_option('prefix') / get_option('bindir'),
  warplab, worker, checks, guard, emulator_parts,
)

# An archive has no history from which `warplab reset` could take the skeletons.
meson.add_dist_script('sh', '-c', 'cd "$MESON_DIST_ROOT" && cp -RTn labs grader/skeletons')
