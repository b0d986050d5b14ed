syncline plan --samples 1
