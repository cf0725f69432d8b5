module example {
  requires dev.unspool;
}
