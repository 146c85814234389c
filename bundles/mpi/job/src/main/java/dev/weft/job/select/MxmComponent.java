package dev.weft.job.select;

import dev.weft.api.ApiVersion;
import dev.weft.api.Explanation;
import dev.weft.api.Hints;
import dev.weft.api.Place;
import dev.weft.job.TransportComponent;
import dev.weft.job.Variables;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.osgi.service.component.annotations.Component;

/** Open MPI's component for Mellanox's MXM library, on that library's successor, UCX. */
@Component
public final class MxmComponent implements TransportComponent {
    private static final String PREFIX = "OMPI_MCA_mtl_mxm_";
    private static final String PROVIDER = "ucx";
    private static final Pattern VERSION = Pattern.compile("UCX (\\d{1,4})\\.(\\d{1,4})");
    private static final ApiVersion WRITTEN_FOR = new ApiVersion(1, 22);
    private static final ApiVersion FIRST_WITH_BULK = new ApiVersion(1, 13);
    private static final int TAG_BITS = 30;

    @Override
    public String name() {
        return "mxm";
    }

    @Override
    public Registered register(Situation situation) {
        return new Mxm(situation);
    }

    private static final class Mxm implements Registered {
        private final Situation situation;
        private final int priority;
        private final int leastSize;
        private final int verbosity;
        private boolean bulkConnect;
        private boolean bulkDisconnect;

        Mxm(Situation situation) {
            this.situation = situation;
            Variables variables = situation.variables();
            priority = variables.number(PREFIX + "priority", 30);
            leastSize = variables.number(PREFIX + "np", 0, 0, Integer.MAX_VALUE);
            verbosity = variables.number(PREFIX + "verbose", 0, 0, Integer.MAX_VALUE);
            bulkConnect = variables.flag(PREFIX + "bulk_connect", false);
            bulkDisconnect = variables.flag(PREFIX + "bulk_disconnect", true);
        }

        @Override
        public int priority() {
            return priority;
        }

        @Override
        public boolean open() {
            Explanation found = situation
                    .registry()
                    .explain(Hints.builder()
                            .provider(PROVIDER)
                            .source(new Place(situation.localHost(), null))
                            .build());
            if (found.offers().isEmpty()) {
                tell("no device was found, so it steps aside");
                return false;
            }
            Matcher version = VERSION.matcher(found.offers().getFirst().remark());
            if (version.find()) {
                check(new ApiVersion(Integer.parseInt(version.group(1)), Integer.parseInt(version.group(2))));
            }
            return true;
        }

        private void check(ApiVersion running) {
            tell("opened UCX " + running + (running.equals(WRITTEN_FOR) ? "" : ", but was written for " + WRITTEN_FOR));
            if (running.isBefore(FIRST_WITH_BULK) && (bulkConnect || bulkDisconnect)) {
                bulkConnect = false;
                bulkDisconnect = false;
                tell("bulk connect and disconnect are off, since they need UCX " + FIRST_WITH_BULK);
            }
        }

        @Override
        public boolean query() {
            if (situation.size() < leastSize) {
                tell("the job has " + situation.size() + " ranks and np is " + leastSize + ", so it steps aside");
            }
            return situation.size() >= leastSize;
        }

        @Override
        public Plan init() {
            return new Plan(PROVIDER, false, TAG_BITS, bulkConnect, bulkDisconnect);
        }

        @Override
        public void close() {
            tell("closed");
        }

        private void tell(String news) {
            if (verbosity > 0) {
                situation.say().accept("mxm: " + news);
            }
        }
    }
}
