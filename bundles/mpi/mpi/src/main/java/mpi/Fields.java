package mpi;

import java.nio.ByteBuffer;

/** The accessors of {@link Struct.Data}. */
abstract class Fields {
    private static final ByteBuffer UNBOUND = ByteBuffer.allocate(0);

    ByteBuffer buffer = UNBOUND;
    int offset;

    Fields() {}

    final int at(int field, int index, int size) {
        return offset + field + index * size;
    }

    protected final byte getByte(int field) {
        return getByte(field, 0);
    }

    protected final byte getByte(int field, int index) {
        return buffer.get(at(field, index, 1));
    }

    protected final void putByte(int field, byte value) {
        putByte(field, 0, value);
    }

    protected final void putByte(int field, int index, byte value) {
        buffer.put(at(field, index, 1), value);
    }

    protected final char getChar(int field) {
        return getChar(field, 0);
    }

    protected final char getChar(int field, int index) {
        return buffer.getChar(at(field, index, 2));
    }

    protected final void putChar(int field, char value) {
        putChar(field, 0, value);
    }

    protected final void putChar(int field, int index, char value) {
        buffer.putChar(at(field, index, 2), value);
    }

    protected final short getShort(int field) {
        return getShort(field, 0);
    }

    protected final short getShort(int field, int index) {
        return buffer.getShort(at(field, index, 2));
    }

    protected final void putShort(int field, short value) {
        putShort(field, 0, value);
    }

    protected final void putShort(int field, int index, short value) {
        buffer.putShort(at(field, index, 2), value);
    }

    protected final int getInt(int field) {
        return getInt(field, 0);
    }

    protected final int getInt(int field, int index) {
        return buffer.getInt(at(field, index, 4));
    }

    protected final void putInt(int field, int value) {
        putInt(field, 0, value);
    }

    protected final void putInt(int field, int index, int value) {
        buffer.putInt(at(field, index, 4), value);
    }

    protected final long getLong(int field) {
        return getLong(field, 0);
    }

    protected final long getLong(int field, int index) {
        return buffer.getLong(at(field, index, 8));
    }

    protected final void putLong(int field, long value) {
        putLong(field, 0, value);
    }

    protected final void putLong(int field, int index, long value) {
        buffer.putLong(at(field, index, 8), value);
    }

    protected final float getFloat(int field) {
        return getFloat(field, 0);
    }

    protected final float getFloat(int field, int index) {
        return buffer.getFloat(at(field, index, 4));
    }

    protected final void putFloat(int field, float value) {
        putFloat(field, 0, value);
    }

    protected final void putFloat(int field, int index, float value) {
        buffer.putFloat(at(field, index, 4), value);
    }

    protected final double getDouble(int field) {
        return getDouble(field, 0);
    }

    protected final double getDouble(int field, int index) {
        return buffer.getDouble(at(field, index, 8));
    }

    protected final void putDouble(int field, double value) {
        putDouble(field, 0, value);
    }

    protected final void putDouble(int field, int index, double value) {
        buffer.putDouble(at(field, index, 8), value);
    }
}
