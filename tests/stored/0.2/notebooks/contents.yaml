Part: [mine]
