image: example.com/tool:1.0
