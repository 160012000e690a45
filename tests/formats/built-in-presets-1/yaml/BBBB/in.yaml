[unclosed
