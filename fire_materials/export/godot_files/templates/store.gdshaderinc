COLOR = value_at(uv);
