package dev.weft.benchmarks;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.util.ResourceLeakDetector;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;

/**
 * Native epoll on one event loop, with no Nagle and no leak detection. Messages have a length in front. All that answer one
 * read go into one pooled direct buffer, and leave with one flush.
 */
final class NettyContender implements RequestReply.Contender {
    private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, EpollIoHandler.newFactory());

    NettyContender() {
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
    }

    @Override
    public void serve() throws InterruptedException {
        Channel listener = new ServerBootstrap()
                .group(loop)
                .channel(EpollServerSocketChannel.class)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline().addLast(new Answering(() -> true));
                    }
                })
                .bind(InetAddress.getLoopbackAddress(), 0)
                .sync()
                .channel();
        System.out.println(((InetSocketAddress) listener.localAddress()).getPort());
        listener.closeFuture().await();
    }

    @Override
    public double ask(String port, int size, int window) throws InterruptedException {
        RequestReply.Tally tally = new RequestReply.Tally();
        CountDownLatch over = new CountDownLatch(1);
        Channel channel = new Bootstrap()
                .group(loop)
                .channel(EpollSocketChannel.class)
                .option(ChannelOption.TCP_NODELAY, true)
                .handler(new Answering(() -> {
                    boolean more = tally.count();
                    if (!more) {
                        over.countDown();
                    }
                    return more;
                }))
                .connect(InetAddress.getLoopbackAddress(), Integer.parseInt(port))
                .sync()
                .channel();
        ByteBuf first = channel.alloc().directBuffer();
        for (int i = 0; i < window; i++) {
            first.writeInt(size).writeZero(size);
        }
        var _ = channel.writeAndFlush(first);
        over.await();
        return tally.rate;
    }

    private static final class Answering extends ByteToMessageDecoder {
        private final BooleanSupplier goesOn;

        Answering(BooleanSupplier goesOn) {
            this.goesOn = goesOn;
        }

        @Override
        protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) {
            ByteBuf answers = context.alloc().directBuffer(in.readableBytes());
            while (in.readableBytes() >= Integer.BYTES
                    && in.readableBytes() - Integer.BYTES >= in.getInt(in.readerIndex())) {
                byte[] message = new byte[in.readInt()];
                in.readBytes(message);
                if (goesOn.getAsBoolean()) {
                    answers.writeInt(message.length).writeBytes(message);
                }
            }
            var _ = context.write(answers, context.voidPromise());
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext context) throws Exception {
            context.flush();
            super.channelReadComplete(context);
        }
    }
}
