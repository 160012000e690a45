a: &x [b]
