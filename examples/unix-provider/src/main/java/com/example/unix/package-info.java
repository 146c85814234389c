@NullMarked
package com.example.unix;

import org.jspecify.annotations.NullMarked;
