@NullMarked
package com.example.sizes;

import org.jspecify.annotations.NullMarked;
