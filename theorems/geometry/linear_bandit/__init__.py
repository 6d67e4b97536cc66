"""Linear bandits, by mirror descent on a self-concordant barrier."""
