"""What other tools need in order to run `dr`."""
