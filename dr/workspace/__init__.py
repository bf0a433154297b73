"""An open study: read it, derive what follows and cache that; change it in one checked transaction."""
