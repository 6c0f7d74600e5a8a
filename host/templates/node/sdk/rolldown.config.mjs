// The host provides these modules, so they stay out of the bundle.
export default { external: [/^vaulthook:/] };
