"""The library: Bubeck, The five miracles of mirror descent, and Stoltz, final exam of 2016, with their errata."""
