package dev.weft.job;

import org.osgi.annotation.versioning.ProviderType;

/** The OSGi service that does for a bundle what {@link Job#start} does for a plain program. */
@ProviderType
public interface Jobs {
    /** Joins the launcher's job, which a process can do once. */
    Job start(boolean threadSafe);
}
